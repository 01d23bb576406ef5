# Has no schedule, and waits for what nobody makes. Its words cannot be filled in until then.
version: 1
name: stalls
subjects:
  - {use: kube-controller-manager, controllers: [job-controller], unfixed: 1.34.3}
observe:
  receipt: {kind: ConfigMap, name: receipt}
workload:
  - sleep: 1ms
oracle:
  through: {says: "the receipt for {{receipt.data.order}} is there", when: receipt != null}
  deadline: 1s
