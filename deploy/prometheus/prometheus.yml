global:
  scrape_interval: 30s
  evaluation_interval: 30s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: newsloom
    authorization:
      # A token with the right to read, from `newsloom tokens`.
      credentials_file: newsloom-token
    static_configs:
      # One address is enough: every API process reports the whole installation.
      - targets: ["127.0.0.1:8000"]
