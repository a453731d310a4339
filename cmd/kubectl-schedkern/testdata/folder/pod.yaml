apiVersion: v1
kind: Pod
metadata: {name: trainer}
spec:
  nodeName: gpu-1
  containers:
  - name: main
    resources: {limits: {nvidia.com/gpu: 2}}
