document_id: "Install packages with npm"
extracted_at: "2025-11-20T13:42:25.037224Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
