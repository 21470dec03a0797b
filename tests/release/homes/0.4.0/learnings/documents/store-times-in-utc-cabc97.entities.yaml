document_id: Store times in UTC
extracted_at: '2026-11-29T12:30:47.317670Z'
entities:
- name: time zones
  type: concept
  description: ''
- name: postgres
  type: concept
  description: ''
- name: python
  type: concept
  description: ''
relationships: []
