skipped_because: 我无法给出“{name}”的数字。它的定义没有导入：{reason}。管理员可以在目录中定义它。
skipped_definition: 我无法给出“{name}”的数字。它的定义没有导入。管理员可以在目录中定义它。
