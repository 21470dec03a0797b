document_id: "Install packages with npm"
extracted_at: "2025-11-20T16:28:31.732825Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
