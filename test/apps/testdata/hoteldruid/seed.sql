INSERT INTO clienti (idclienti, cognome, nome) VALUES
	(1, 'Patel', 'Mira'), (2, 'Okafor', 'Jon'), (3, 'Fischer', 'Lena'), (4, 'Baker', 'Tom'),
	(5, 'Novak', 'Petra'), (6, 'Rossi', 'Dario'), (7, 'Lindgren', 'Saga');
UPDATE clienti SET max_num_ordine = 1, idclienti_compagni = ',', datainserimento = '2024-03-04 10:00:00', utente_inserimento = 1;
