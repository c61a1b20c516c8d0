# One GPU for each worker and for the trainer. The cluster needs NVIDIA's device plugin.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../base
patches:
  - target:
      kind: Deployment
      name: worker|trainer
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/image, value: newsloom-cuda}
      - {op: add, path: /spec/template/spec/containers/0/args/-, value: --gpus=all}
      - {op: add, path: /spec/template/spec/containers/0/resources/requests/nvidia.com~1gpu, value: 1}
      - {op: add, path: /spec/template/spec/containers/0/resources/limits/nvidia.com~1gpu, value: 1}
      - op: add
        path: /spec/template/spec/tolerations
        value: [{key: nvidia.com/gpu, operator: Exists, effect: NoSchedule}]
      # Otherwise an upgrade waits for a spare GPU.
      - {op: add, path: /spec/strategy, value: {type: Recreate}}
images:
  - name: newsloom-cuda
    newName: registry.example/newsloom
    newTag: cuda
