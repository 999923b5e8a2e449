<?php
define('WP_INSTALLING', true);
require 'www/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';

wp_install('Allotment News', 'admin', 'admin@example.com', false, '', 'test-bed-password');
wp_set_current_user(1);
foreach (['maria' => 'editor', 'tomas' => 'author'] as $name => $role) {
	wp_insert_user(['user_login' => $name, 'user_pass' => wp_generate_password(), 'user_email' => "$name@example.com", 'role' => $role]);
}
$day = 0;
foreach (['Vegetables' => ['leeks', 'beans', 'squash', 'kale'], 'Fruit' => ['plums', 'pears', 'figs', 'currants']] as $kind => $crops) {
	$category = wp_insert_term($kind, 'category')['term_id'];
	foreach ($crops as $crop) {
		foreach (['Planting' => 'publish', 'Storing' => 'draft'] as $job => $status) {
			$post = wp_insert_post([
				'post_title' => "$job $crop", 'post_status' => $status, 'post_date' => sprintf('2024-05-%02d 09:00', ++$day),
				'post_content' => "<!-- wp:paragraph --><p>What we learned about $crop this year.</p><!-- /wp:paragraph -->",
				'post_category' => [$category], 'tags_input' => [$crop, 'seasonal'],
			]);
		}
		wp_insert_comment([
			'comment_post_ID' => $post - 1, 'comment_author' => 'Priya', 'comment_content' => "Do $crop mind shade?",
			'comment_approved' => $day % 4 / 2,
		]);
	}
}
