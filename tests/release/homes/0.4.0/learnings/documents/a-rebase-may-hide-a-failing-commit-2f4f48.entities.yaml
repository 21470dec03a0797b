document_id: "A rebase may hide a failing commit"
extracted_at: "2026-05-24T15:20:57.370399Z"
entities:
  - name: "git"
    type: "concept"
    description: ""
  - name: "ci"
    type: "concept"
    description: ""
relationships: []
