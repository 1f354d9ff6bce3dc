# A CPU's load says little of a GPU's, so the stage says how full it is. A metrics adapter must serve the series.
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: on-a-gpu
spec:
  metrics:
    - type: Pods
      pods:
        metric: {name: antiphon_load_ratio}
        target: {type: AverageValue, averageValue: 600m}
