document_id: "A rebase may hide a failing commit"
extracted_at: "2026-05-24T16:28:31.732825Z"
entities:
  - name: "git"
    type: "concept"
    description: ""
  - name: "ci"
    type: "concept"
    description: ""
relationships: []
