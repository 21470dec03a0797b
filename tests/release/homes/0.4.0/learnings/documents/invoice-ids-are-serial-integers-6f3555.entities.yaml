document_id: "Invoice ids are serial integers"
extracted_at: "2026-03-10T13:42:25.037224Z"
entities:
  - name: "invoices"
    type: "concept"
    description: ""
  - name: "postgres"
    type: "concept"
    description: ""
relationships: []
