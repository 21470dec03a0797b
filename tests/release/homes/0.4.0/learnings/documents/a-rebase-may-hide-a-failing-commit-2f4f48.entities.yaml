document_id: "A rebase may hide a failing commit"
extracted_at: "2026-05-24T13:42:25.037224Z"
entities:
  - name: "git"
    type: "concept"
    description: ""
  - name: "ci"
    type: "concept"
    description: ""
relationships: []
