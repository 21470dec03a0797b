document_id: "Skip the package mirror during its outage"
extracted_at: "2026-10-16T16:28:31.732825Z"
entities:
  - name: "ci"
    type: "concept"
    description: ""
relationships: []
