document_id: "Skip the package mirror during its outage"
extracted_at: "2026-10-16T15:20:57.370399Z"
entities:
  - name: "ci"
    type: "concept"
    description: ""
relationships: []
