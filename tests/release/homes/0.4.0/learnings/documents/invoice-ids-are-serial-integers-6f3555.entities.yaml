document_id: "Invoice ids are serial integers"
extracted_at: "2026-03-10T15:20:57.370399Z"
entities:
  - name: "invoices"
    type: "concept"
    description: ""
  - name: "postgres"
    type: "concept"
    description: ""
relationships: []
