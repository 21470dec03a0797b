document_id: "Install packages with npm"
extracted_at: "2025-11-20T15:20:57.370399Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
