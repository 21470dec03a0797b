document_id: "Invoice ids are serial integers"
extracted_at: "2026-03-10T16:28:31.732825Z"
entities:
  - name: "invoices"
    type: "concept"
    description: ""
  - name: "postgres"
    type: "concept"
    description: ""
relationships: []
