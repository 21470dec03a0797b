document_id: "A rebase may hide a failing commit"
extracted_at: "2026-05-24T13:06:39.358517Z"
entities:
  - name: "git"
    type: "concept"
    description: ""
  - name: "ci"
    type: "concept"
    description: ""
relationships: []
