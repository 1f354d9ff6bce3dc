apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: talker
spec:
  metrics:
    - type: Pods
      pods:
        metric: {name: antiphon_load_ratio}
        target: {type: AverageValue, averageValue: 600m}
