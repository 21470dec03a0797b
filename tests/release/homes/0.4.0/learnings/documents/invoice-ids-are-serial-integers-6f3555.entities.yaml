document_id: Invoice ids are serial integers
extracted_at: '2026-03-10T12:30:47.317670Z'
entities:
- name: invoices
  type: concept
  description: ''
- name: postgres
  type: concept
  description: ''
relationships: []
