document_id: "Install packages with yarn"
extracted_at: "2026-07-28T13:42:25.037224Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
