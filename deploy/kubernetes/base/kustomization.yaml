# PostgreSQL, the broker and the Secret "newsloom" are yours to provide. See docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: newsloom
resources:
  - api.yaml
  - flower.yaml
  - scaling.yaml
  - scheduler.yaml
  - workers.yaml
patches:
  - path: every-pod.yaml
    target:
      kind: Deployment
images:
  - name: newsloom-cpu
    newName: registry.example/newsloom
    newTag: cpu
