document_id: VAT is rounded on each line
extracted_at: '2026-09-19T12:30:47.317670Z'
entities:
- name: vat
  type: concept
  description: ''
- name: rounding
  type: concept
  description: ''
relationships: []
