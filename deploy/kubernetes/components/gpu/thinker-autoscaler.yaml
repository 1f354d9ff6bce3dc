# On a GPU the thinker has neither slots nor a measured limit, so its antiphon_load_ratio stays 0. A step holds 256.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: thinker
spec:
  metrics:
    - type: Pods
      pods:
        metric: {name: antiphon_calls_active}
        target: {type: AverageValue, averageValue: "128"}
