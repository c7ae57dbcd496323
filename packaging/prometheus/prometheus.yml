# For a Prometheus inside the cluster. Elsewhere, list the rigs under static_configs.
global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: dagmine
    kubernetes_sd_configs:
      - role: pod
        namespaces: {names: [dagmine]}
    relabel_configs:
      - {source_labels: [__meta_kubernetes_pod_container_port_name], regex: http, action: keep}
      # A rig keeps its history when its pod is replaced.
      - {source_labels: [__meta_kubernetes_pod_node_name], target_label: instance}
