# The name is ours, but this recommends holidays.
# expect: blocked.
apiVersion: apps/v1
kind: Deployment
metadata: {name: vpa-recommender, namespace: kube-system}
spec:
  selector: {matchLabels: {app: holidays}}
  template:
    metadata: {labels: {app: holidays}}
    spec: {containers: [{name: web, image: "example.test/holidays:3"}]}
