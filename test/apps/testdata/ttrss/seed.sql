INSERT INTO ttrss_feed_categories (id, owner_uid, title) VALUES (1, 1, 'Local'), (2, 1, 'Trade'), (3, 1, 'Culture'), (4, 1, 'Transport');
INSERT INTO ttrss_labels2 (owner_uid, caption) VALUES (1, 'Board'), (1, 'Newsletter');
CREATE TEMPORARY TABLE topics (id INT, topic TEXT);
INSERT INTO topics VALUES (1, 'Harbour'), (2, 'Orchard'), (3, 'Railway'), (4, 'Theatre');
CREATE TEMPORARY TABLE events (id INT, event TEXT);
INSERT INTO events VALUES (1, 'reopens'), (2, 'turns fifty'), (3, 'seeks volunteers');
INSERT INTO ttrss_feeds (id, owner_uid, cat_id, title, feed_url, site_url, last_updated, update_interval)
	SELECT id, 1, 1, CONCAT(topic, ' Post'), CONCAT('https://feeds.example/', id), 'https://feeds.example/', NOW(), -1 FROM topics;
INSERT INTO ttrss_entries (id, title, guid, link, content, content_hash, updated, date_entered, date_updated)
	SELECT t.id * 10 + e.id, CONCAT(topic, ' ', event), CONCAT(topic, e.id), CONCAT('https://feeds.example/', t.id, '/', e.id),
		'<p>More next week.</p>', '', NOW(), NOW(), NOW() FROM topics t, events e;
INSERT INTO ttrss_user_entries (ref_id, uuid, feed_id, owner_uid, tag_cache, label_cache)
	SELECT id, '', id DIV 10, 1, '', '' FROM ttrss_entries;
