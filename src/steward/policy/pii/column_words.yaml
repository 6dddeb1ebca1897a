# Words in column and table names, in lower case and without accents. Phrases are joined by `_`.

# A column whose name ends in one of these holds that type. The longest match wins.
endings:
  email: email e_mail emails emailaddress email_address e_mail_address email_addr mail_address
    correo courriel 邮箱 电子邮件
  phone: phone phones telephone phonenumber phoneno cellphone fax msisdn telefone telefono telefon
    celular 电话 手机
  card: credit_card creditcard debit_card cardnumber card_number card_no card_num cc_number cc_num
    ccn 卡号 银行卡
  iban: iban bank_account 银行账号
  national_id: ssn social_security national_id national_insurance nino tax_id taxid taxpayer_id
    tax_number passport passport_id id_card identity_card government_id driver_license
    drivers_license driving_licence cpf aadhaar aadhar pesel dni codice_fiscale 身份证 护照
  ip_address: ip_address ipaddress ip_addr ipaddr ipv4 ipv6 remote_addr ip地址
  name: first_name firstname last_name lastname middle_name surname forename given_name
    family_name maiden_name fname lname cardholder sobrenome apellido vorname nachname prenom 姓名
    联系人 收件人 收货人
  address: address addr street street_name streetaddress endereco direccion adresse 地址 住址
  birth_date: birth_date birthdate birthday date_of_birth dateofbirth dob born born_on born_at
    date_birth birth_dt data_nascimento data_de_nascimento fecha_nacimiento geburtsdatum 生日 出生日期
  other: password passwd password_hash api_key access_token cvv mac_address 密码

# These also mean other things, so the values have to agree.
doubtful_endings:
  phone: mobile cell tel contact whatsapp
  national_id: sin nif tin nin nric

# Passed over at the end of a name.
fillers: number numbers no num nr line home work office primary secondary alt raw txt text str value
  号码 号

# `address` after one of these, or in a table of them, is nobody's home.
places: store shop warehouse branch office site location station school hotel restaurant plant
  factory venue airport web url website contract wallet memory server

# `name` after one of these, or in a table of them, is a person's.
people: customer cust client user employee emp staff person people patient student member contact
  buyer recipient guest passenger driver applicant candidate subscriber lead teacher doctor
  physician manager owner holder cardholder rep salesperson agent worker visitor donor tenant
  客户 用户 员工 会员

# Passed over at the end of a table's name. Like the two lists above, in the singular.
table_fillers: dataset datum table tbl dim info master list detail profile record raw export v 表
