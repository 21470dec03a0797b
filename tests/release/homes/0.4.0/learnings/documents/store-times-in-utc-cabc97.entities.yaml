document_id: "Store times in UTC"
extracted_at: "2026-11-29T16:28:31.732825Z"
entities:
  - name: "time zones"
    type: "concept"
    description: ""
  - name: "postgres"
    type: "concept"
    description: ""
  - name: "python"
    type: "concept"
    description: ""
relationships: []
