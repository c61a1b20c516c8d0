# KEDA counts the backlog in SQL. The broker's queues would mislead it: a message holds several jobs.
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: database
spec:
  secretTargetRef:
    - {parameter: connection, name: newsloom, key: database-url}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: worker
spec:
  scaleTargetRef: {name: worker}
  minReplicaCount: 1
  maxReplicaCount: 10
  triggers:
    - type: postgresql
      authenticationRef: {name: database}
      metadata:
        # A pod for each this many jobs.
        targetQueryValue: "500"
        query: >-
          SELECT count(*) FROM jobs WHERE state IN ('queued', 'running')
          AND step IN ('extract', 'fuse', 'cohere', 'group')
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: trainer
spec:
  scaleTargetRef: {name: trainer}
  minReplicaCount: 0
  maxReplicaCount: 1
  triggers:
    - type: postgresql
      authenticationRef: {name: database}
      metadata:
        targetQueryValue: "1"
        query: SELECT count(*) FROM jobs WHERE state IN ('queued', 'running') AND step = 'train'
