document_id: "Show the Terraform plan before applying"
extracted_at: "2026-12-17T04:28:31.732825Z"
entities:
  - name: "terraform"
    type: "concept"
    description: ""
  - name: "deploys"
    type: "concept"
    description: ""
relationships: []
