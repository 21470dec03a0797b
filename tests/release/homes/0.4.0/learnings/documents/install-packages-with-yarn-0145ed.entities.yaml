document_id: "Install packages with yarn"
extracted_at: "2026-07-28T13:06:39.358517Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
