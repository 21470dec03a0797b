document_id: Keep pull requests to one change
extracted_at: '2026-12-14T05:18:47.317670Z'
entities:
- name: git
  type: concept
  description: ''
- name: pull requests
  type: concept
  description: ''
relationships: []
