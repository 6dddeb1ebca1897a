search: {embeddings: 'off'}
console: {second_approver: true}
