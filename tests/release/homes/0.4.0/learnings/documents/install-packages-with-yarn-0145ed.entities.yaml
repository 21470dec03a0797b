document_id: "Install packages with yarn"
extracted_at: "2026-07-28T15:20:57.370399Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
