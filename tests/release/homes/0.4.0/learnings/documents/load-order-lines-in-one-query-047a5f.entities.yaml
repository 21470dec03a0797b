document_id: Load order lines in one query
extracted_at: '2026-10-31T12:30:47.317670Z'
entities:
- name: sqlalchemy
  type: concept
  description: ''
- name: postgres
  type: concept
  description: ''
- name: python
  type: concept
  description: ''
- name: indexes
  type: concept
  description: ''
relationships: []
