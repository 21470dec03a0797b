document_id: "Install packages with yarn"
extracted_at: "2026-07-28T13:21:40.336009Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
