document_id: "Install packages with yarn"
extracted_at: "2026-07-28T16:28:31.732825Z"
entities:
  - name: "node"
    type: "concept"
    description: ""
  - name: "lockfile"
    type: "concept"
    description: ""
relationships: []
