document_id: "Invoice ids are serial integers"
extracted_at: "2026-03-10T13:06:39.358517Z"
entities:
  - name: "invoices"
    type: "concept"
    description: ""
  - name: "postgres"
    type: "concept"
    description: ""
relationships: []
