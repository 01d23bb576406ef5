#!/bin/sh
# Plays race.yaml against a controller that knows nothing of wedge or of Go.
# Usage: run.sh KUBECONFIG CONTROLLER. It needs wedge and kubectl on the PATH.
set -eu
cluster=$1 controller=$2
work=$(mktemp -d)
trap 'kill $proxy ${subject:-} 2>/dev/null || true; wait; rm -rf "$work"' EXIT

wedge proxy --kubeconfig "$cluster" --schedule "$(dirname "$0")/race.yaml" --out "$work/kubeconfig" --once &
proxy=$!
until [ -s "$work/kubeconfig" ]; do
	kill -0 $proxy
	sleep 0.1
done

KUBECONFIG=$work/kubeconfig "$controller" &
subject=$!
kubectl --kubeconfig "$cluster" --cache-dir "$work/cache" create configmap order --from-literal state=new

wait $proxy # Its exit status is 0 only if every step fired.
kubectl --kubeconfig "$cluster" --cache-dir "$work/cache" get configmap order -o 'jsonpath=the order is {.data.state}{"\n"}'
