document_id: Money is Decimal, never float
extracted_at: '2026-12-25T07:42:47.317670Z'
entities:
- name: decimal
  type: concept
  description: ''
- name: invoices
  type: concept
  description: ''
- name: rounding
  type: concept
  description: ''
- name: python
  type: concept
  description: ''
relationships:
- source: decimal
  target: rounding
  type: relates_to
  description: ''
  strength: 9
