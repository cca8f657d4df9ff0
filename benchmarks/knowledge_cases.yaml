# Invented businesses and model-labelled questions. Each answer is a piece of the passage that holds it.
dental:
  documents:
    prices.csv: |
      Treatment,Price,Duration
      Check-up,$60,20 min
      Teeth cleaning,$95,45 min
      Whitening,$320,60 min
      Filling,$140,40 min
      Root canal,$780,90 min
      Wisdom tooth extraction,$260,45 min
      Porcelain crown,$950,90 min
      Braces consultation,$40,30 min
      Panoramic X-ray,$85,10 min
    faq.md: |
      # Harbour Dental
      ## Opening hours
      Monday to Friday from 8:00 to 18:00, Saturday from 9:00 to 13:00. Closed on Sundays and public holidays.
      ## Address
      We are at 14 Quay Street, second floor, above the pharmacy.
      ## Parking
      Patients park free for two hours in the garage behind the building.
      ## Cancellations
      Cancel or move an appointment at least 24 hours ahead. Later than that there is a fee of $30.
      ## Payment
      We take cash, debit and credit cards. Bills over $500 can be paid in six instalments.
      ## Insurance
      We work with BlueLeaf and Northwind plans. Bring your member card.
      ## Children
      We treat children from the age of three. A parent must stay during the visit.
      ## Emergencies
      For severe pain or bleeding outside opening hours, call 555 0142.
      ## After an extraction
      Bite on the gauze for 30 minutes. Eat only soft, cold food for a day, and do not smoke.
      ## Accessibility
      There is a lift and a ramp for wheelchairs.
  answered:
    How much is a cleaning?: $95
    whitening price: $320
    What does a root canal cost?: $780
    I need my wisdom teeth taken out, how much?: $260
    What time do you open on Saturday?: "13:00"
    When do you close?: "18:00"
    Where are you located?: Quay
    Hi, I'm coming by car tomorrow with my daughter, is there somewhere to park?: garage
    What if I can't make it to my appointment?: $30
    Can I pay with Visa?: credit
    Can I split the bill?: instalments
    Do you see kids?: three
    My tooth hurts badly and it's the middle of the night: "555"
    What can I eat after having a tooth pulled?: gauze
    My mother uses a wheelchair: ramp
    Do you take Northwind?: member card
    What are your prices?: $60
    how long does an xray take: $85
  translated:
    Qual é o horário de funcionamento?: "18:00"
    Tem estacionamento?: garage
    Quanto custa a limpeza dos dentes?: $95
    ¿Aceptan tarjeta de crédito?: credit
    ¿Atienden a niños?: three
    มีที่จอดรถไหม: garage
    ถอนฟันคุดราคาเท่าไหร่: $260
  unanswered:
    - What is the capital of Mongolia?
    - Do you sell dog food?
    - Who won the football match?
    - Is there wifi?
    - Are you hiring receptionists?
    - How much is a tattoo?
    - Write me a poem about the sea
    - thanks!
    - asdf qwerty
    - Qual é a receita de bolo de cenoura?
salon:
  documents:
    precos.csv: |
      Tabela de preços;;
      Serviço;Preço;Duração
      Corte feminino;R$ 80,00;45 min
      Corte masculino;R$ 50,00;30 min
      Coloração;R$ 150,00;90 min
      Escova progressiva;R$ 220,00;120 min
      Manicure;R$ 35,00;30 min
      Pedicure;R$ 42,00;40 min
      Design de sobrancelhas;R$ 45,00;20 min
      Maquiagem para noivas;R$ 390,00;90 min
    perguntas.md: |
      # Studio Aurora
      ## Horário de funcionamento
      Abrimos de terça a sábado, das 9h às 19h.
      ## Endereço
      Rua das Acácias, 210, perto do metrô Paraíso.
      ## Estacionamento
      Temos convênio com a garagem ao lado, por R$ 12,00.
      ## Pagamento
      Aceitamos Pix, dinheiro e cartões, em até três parcelas.
      ## Atrasos e cancelamentos
      A tolerância é de 15 minutos. Avise com um dia de antecedência para cancelar.
      ## Alergias
      Fazemos um teste de mecha 48 horas antes de qualquer química. Há tintas sem amônia.
      ## Animais
      Cães pequenos são bem-vindos, na coleira.
  answered:
    quanto custa o corte masculino?: "50,00"
    qual o valor da coloracao: "150,00"
    quero pintar o cabelo: "150,00"
    quanto é pra fazer a sobrancelha?: "45,00"
    vou casar, vocês fazem maquiagem?: "390,00"
    que horas vocês abrem?: 19h
    onde vocês ficam?: Acácias
    tem onde estacionar?: garagem
    aceita cartão?: Pix
    vou chegar atrasada: tolerância
    sou alérgica a amônia: mecha
    posso levar meu cachorro?: coleira
    dá pra parcelar?: parcelas
  translated:
    How much is a men's haircut?: "50,00"
    What are your opening hours?: 19h
    Can I bring my dog?: coleira
    Do you accept cards?: Pix
    What is your address?: Acácias
  unanswered:
    - qual é a capital da Mongólia?
    - vocês consertam celular?
    - quem ganhou o jogo ontem?
    - tem wifi?
    - quanto custa uma passagem para Lisboa?
    - obrigada
    - How do I reset my router?
spa:
  documents:
    prices.csv: |
      บริการ,ราคา,ระยะเวลา
      นวดแผนไทย,400 บาท,60 นาที
      นวดน้ำมันอโรมา,750 บาท,90 นาที
      นวดเท้า,300 บาท,45 นาที
      ขัดผิว,900 บาท,60 นาที
      ทำเล็บเจล,550 บาท,60 นาที
    faq.md: |
      ## เวลาทำการ
      เปิดทุกวัน ตั้งแต่ 10:00 ถึง 21:00 น.
      ## ที่อยู่
      ร้านอยู่ที่ซอยสุขุมวิท 24 ใกล้สถานีรถไฟฟ้าพร้อมพงษ์
      ## ที่จอดรถ
      จอดรถฟรีสองชั่วโมงหลังอาคาร
      ## การชำระเงิน
      รับเงินสด บัตรเครดิต และพร้อมเพย์
      ## การยกเลิก
      กรุณาแจ้งยกเลิกล่วงหน้าอย่างน้อยสามชั่วโมง
      ## สตรีมีครรภ์
      ไม่แนะนำให้นวดในช่วงสามเดือนแรกของการตั้งครรภ์
  answered:
    นวดเท้าราคาเท่าไหร่คะ: 300 บาท
    นวดอโรมากี่บาท: 750 บาท
    ร้านเปิดกี่โมงครับ: "21:00"
    มีที่จอดรถไหม: หลังอาคาร
    จ่ายด้วยบัตรเครดิตได้ไหม: พร้อมเพย์
    ร้านอยู่ที่ไหน: สุขุมวิท
    คนท้องนวดได้ไหม: ตั้งครรภ์
    อยากยกเลิกนัด: ล่วงหน้า
  translated:
    How much is a foot massage?: 300 บาท
    Is there parking?: หลังอาคาร
    Can I pay by credit card?: พร้อมเพย์
  unanswered:
    - เมืองหลวงของมองโกเลียคืออะไร
    - ซ่อมโทรศัพท์ได้ไหม
    - ใครชนะฟุตบอล
    - ขอบคุณค่ะ
    - How do I reset my router?
# Written after the thresholds were set, and not used to change them.
vet:
  held_out: true
  documents:
    fees.csv: |
      Service,Fee
      Consultation,£48
      Annual booster vaccination,£62
      Microchipping,£25
      Neutering (cat),£110
      Neutering (dog),£240
      Nail trim,£14
      Blood panel,£135
      Ultrasound scan,£190
    about.md: |
      # Willow Vets
      ## Find us
      7 Mill Lane, opposite the library. Bus 42 stops at the door.
      ## Surgery times
      Weekdays 8:30 to 19:00, weekends 10:00 to 14:00.
      ## Before an operation
      Give no food after 22:00 the night before. Water is fine.
      ## Repeat prescriptions
      Order two working days ahead and collect at reception.
      ## Home visits
      A vet can come to you within ten miles, for an extra £70.
      ## Travelling abroad
      We issue health certificates. A rabies jab is needed 21 days before you leave.
      ## Other animals
      We also see rabbits and guinea pigs, but no reptiles or birds.
      ## Missed appointments
      We charge half the fee if you do not turn up.
  answered:
    How much is it to get my cat neutered?: £110
    what do vaccines cost: £62
    Can you chip my puppy?: £25
    price of a blood test: £135
    How do I get there by public transport?: Bus 42
    Are you open on Sunday?: "14:00"
    Can he eat before surgery?: "22:00"
    I need more of her tablets: prescriptions
    Could the vet come to my house?: £70
    We are taking the dog to France, what do we need?: rabies
    Do you treat parrots?: reptiles
    Is there a no-show fee?: half
    claw clipping: £14
  translated:
    Quanto custa a consulta?: £48
    Vocês atendem coelhos?: rabbits
    ¿Hacen visitas a domicilio?: £70
    ฉีดวัคซีนราคาเท่าไหร่: £62
  unanswered:
    - What's the weather tomorrow?
    - Can I rent a car?
    - Do you have a loyalty scheme?
    - Tell me a joke
    - How tall is Everest?
    - Do you sell gift vouchers?
    - ok great
physio:
  held_out: true
  documents:
    valores.csv: |
      Procedimento;Valor
      Avaliação inicial;120,00
      Sessão de fisioterapia;95,00
      Pilates (mensal);310,00
      Acupuntura;130,00
      Drenagem linfática;140,00
    clinica.md: |
      ## Como chegar
      Avenida Atlântica, 880, sala 12.
      ## Atendimento
      De segunda a sexta, das 7h às 20h.
      ## Convênios
      Atendemos VidaSul e MedPrime, mediante pedido médico.
      ## O que trazer
      Use roupa confortável e traga seus exames de imagem.
      ## Faltas
      Sessões desmarcadas com menos de 12 horas são cobradas.
      ## Reembolso
      Emitimos nota fiscal e relatório para o seu plano.
  answered:
    quanto é a mensalidade do pilates?: "310,00"
    preço da acupuntura: "130,00"
    qual o endereço?: Atlântica
    até que horas vocês atendem?: 20h
    aceitam plano de saúde?: VidaSul
    que roupa eu uso?: confortável
    se eu faltar eu pago?: cobradas
    vocês dão recibo?: nota fiscal
    preciso de encaminhamento do médico?: pedido médico
  translated:
    How much is a physiotherapy session?: "95,00"
    What should I wear?: confortável
    Do you do lymphatic drainage?: "140,00"
  unanswered:
    - vai chover amanhã?
    - vocês vendem bicicleta?
    - me conta uma piada
    - qual a cotação do dólar?
    - tem vaga de estágio?
