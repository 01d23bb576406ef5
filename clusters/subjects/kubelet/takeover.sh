# Makes the node's kubelet service run the binary in the folder $1, against the
# kubeconfig there, with the arguments $2. It leaves the service off.
systemctl stop kubelet
rm -f /var/lib/kubelet/device-plugins/kubelet_internal_checkpoint

cat >/usr/local/bin/wedge-kubelet <<END
#!/bin/sh
exec >>$1/log 2>&1
# A container shares the host's boot ID, but a reboot must bring a new one.
if ! mountpoint -q /proc/sys/kernel/random/boot_id; then
	cat /proc/sys/kernel/random/uuid >/run/wedge-boot-id
	mount --bind /run/wedge-boot-id /proc/sys/kernel/random/boot_id
fi
# The service no longer retries, so that a crash shows.
until ctr version >/dev/null 2>&1; do sleep 0.1; done
exec $1/kubelet \$KUBELET_CONFIG_ARGS \$KUBELET_KUBEADM_ARGS \$KUBELET_EXTRA_ARGS \\
	--kubeconfig=$1/kubeconfig --rotate-certificates=false --node-status-update-frequency=2s --v=2 $2
END
chmod +x /usr/local/bin/wedge-kubelet

cat >/etc/systemd/system/kubelet.service.d/99-wedge.conf <<END
[Service]
ExecStart=
ExecStart=/usr/local/bin/wedge-kubelet
ExecStopPost=/bin/sh -c 'echo \$\$EXIT_CODE \$\$EXIT_STATUS >$1/ended'
Restart=no
KillSignal=SIGKILL
END
systemctl daemon-reload
