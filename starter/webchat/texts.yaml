# The chat's own words. Each language has every key.
en:
  title: Chat
  subtitle: Virtual assistant
  greeting: Hello! How can we help?
  conversation: Conversation
  message: Message
  placeholder: Write a message…
  send: Send
  attach: Attach a file
  remove: Remove
  file: File
  open: Open chat
  close: Close chat
  unread: new messages
  customer: You
  agent: Assistant
  staff: Our team
  typing: Typing…
  sending: Sending…
  failed: Not sent.
  retry: Try again
  restart: Start over
  restart_question: Start over? This conversation will no longer be shown on this device.
  cancel: Cancel
  offline: Reconnecting… Your messages will be sent when the connection is back.
  slow_down: That was quick. Your message will be sent in a moment.
  limited: You have reached this chat's limit for now. Please try again later.
  too_long: A message holds at most {characters} characters. Please shorten it or send it in parts.
  too_large: A message holds at most {files} files, of {megabytes} MB in all.
  unreadable: That file is empty or could not be read.
  unpublished: This chat is not open yet. Please come back soon.
  missing: There is no chat at this address. Please check the link.
  no_script: This chat needs JavaScript.
pt:
  title: Chat
  subtitle: Assistente virtual
  greeting: Olá! Como podemos ajudar?
  conversation: Conversa
  message: Mensagem
  placeholder: Escreva uma mensagem…
  send: Enviar
  attach: Anexar um arquivo
  remove: Remover
  file: Arquivo
  open: Abrir o chat
  close: Fechar o chat
  unread: novas mensagens
  customer: Você
  agent: Assistente
  staff: Nossa equipe
  typing: Digitando…
  sending: Enviando…
  failed: Não enviada.
  retry: Tentar de novo
  restart: Recomeçar
  restart_question: Recomeçar? Esta conversa não aparecerá mais neste aparelho.
  cancel: Cancelar
  offline: Reconectando… Suas mensagens serão enviadas quando a conexão voltar.
  slow_down: Muitas mensagens seguidas. A sua será enviada em instantes.
  limited: Você atingiu o limite deste chat por enquanto. Tente de novo mais tarde.
  too_long: Uma mensagem pode ter até {characters} caracteres. Encurte o texto ou envie em partes.
  too_large: Uma mensagem pode ter até {files} arquivos, com {megabytes} MB no total.
  unreadable: O arquivo está vazio ou não pôde ser lido.
  unpublished: Este chat ainda não está aberto. Volte em breve.
  missing: Não há um chat neste endereço. Confira o link.
  no_script: Este chat precisa de JavaScript.
es:
  title: Chat
  subtitle: Asistente virtual
  greeting: ¡Hola! ¿En qué podemos ayudar?
  conversation: Conversación
  message: Mensaje
  placeholder: Escriba un mensaje…
  send: Enviar
  attach: Adjuntar un archivo
  remove: Quitar
  file: Archivo
  open: Abrir el chat
  close: Cerrar el chat
  unread: mensajes nuevos
  customer: Usted
  agent: Asistente
  staff: Nuestro equipo
  typing: Escribiendo…
  sending: Enviando…
  failed: No se envió.
  retry: Reintentar
  restart: Empezar de nuevo
  restart_question: ¿Empezar de nuevo? Esta conversación ya no se mostrará en este dispositivo.
  cancel: Cancelar
  offline: Reconectando… Sus mensajes se enviarán cuando vuelva la conexión.
  slow_down: Demasiados mensajes seguidos. El suyo se enviará en un momento.
  limited: Alcanzó el límite de este chat por ahora. Inténtelo más tarde.
  too_long: Un mensaje admite hasta {characters} caracteres. Acórtelo o envíelo en partes.
  too_large: Un mensaje admite hasta {files} archivos, con {megabytes} MB en total.
  unreadable: El archivo está vacío o no se pudo leer.
  unpublished: Este chat aún no está abierto. Vuelva pronto.
  missing: No hay ningún chat en esta dirección. Revise el enlace.
  no_script: Este chat necesita JavaScript.
th:
  title: แชท
  subtitle: ผู้ช่วยอัตโนมัติ
  greeting: สวัสดีค่ะ มีอะไรให้ช่วยไหมคะ
  conversation: บทสนทนา
  message: ข้อความ
  placeholder: พิมพ์ข้อความ…
  send: ส่ง
  attach: แนบไฟล์
  remove: นำออก
  file: ไฟล์
  open: เปิดแชท
  close: ปิดแชท
  unread: ข้อความใหม่
  customer: คุณ
  agent: ผู้ช่วย
  staff: เจ้าหน้าที่
  typing: กำลังพิมพ์…
  sending: กำลังส่ง…
  failed: ส่งไม่สำเร็จ
  retry: ลองอีกครั้ง
  restart: เริ่มใหม่
  restart_question: เริ่มใหม่ไหมคะ บทสนทนานี้จะไม่แสดงบนอุปกรณ์นี้อีก
  cancel: ยกเลิก
  offline: กำลังเชื่อมต่อใหม่… ข้อความจะถูกส่งเมื่อเชื่อมต่อได้
  slow_down: ส่งข้อความถี่เกินไป ข้อความของคุณจะถูกส่งในอีกสักครู่
  limited: ใช้งานครบจำนวนที่กำหนดแล้ว กรุณาลองใหม่ภายหลัง
  too_long: ข้อความยาวได้ไม่เกิน {characters} ตัวอักษร กรุณาย่อหรือแบ่งส่ง
  too_large: แนบได้ไม่เกิน {files} ไฟล์ต่อข้อความ รวมไม่เกิน {megabytes} MB
  unreadable: ไฟล์ว่างเปล่าหรือเปิดไม่ได้
  unpublished: แชทนี้ยังไม่เปิดให้บริการ กรุณากลับมาใหม่ภายหลัง
  missing: ไม่พบแชทนี้ กรุณาตรวจสอบลิงก์
  no_script: แชทนี้ต้องใช้ JavaScript
