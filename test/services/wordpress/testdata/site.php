<?php
// What a site's own theme and plugins would add: post types, field groups, a block, and templates
// that print fields. Options switch on the troubles that some tests need.

add_filter('pre_http_request', fn() => new WP_Error('offline', 'The tests reach nothing outside.'));
add_filter('pre_wp_mail', '__return_false');
add_filter('admin_email_check_interval', '__return_zero');
foreach (['_maybe_update_core', '_maybe_update_plugins', '_maybe_update_themes'] as $check) {
	remove_action('admin_init', $check);
}
remove_action('wp_head', 'print_emoji_detection_script', 7);

if (defined('WP_INSTALLING')) {
	return;
}
require getenv('WORDPRESS_ACF') ?: __DIR__ . '/stand-in/fields.php';

function field($name, $type, $more = []) {
	static $count = 0;
	return $more + ['key' => 'field_' . ++$count, 'name' => $name, 'label' => ucfirst($name), 'type' => $type];
}

function layout($name, ...$fields) {
	return ['key' => "layout_$name", 'name' => $name, 'label' => ucfirst($name), 'sub_fields' => $fields];
}

function field_group($name, $in_rest, $types, ...$fields) {
	$location = array_map(fn($type) => [['param' => 'post_type', 'operator' => '==', 'value' => $type]], $types);
	foreach ($types as $type) {
		$GLOBALS['field_keys'][$type] = array_column($fields, 'key', 'name') + ($GLOBALS['field_keys'][$type] ?? []);
	}
	acf_add_local_field_group(['key' => "group_$name", 'title' => $name, 'show_in_rest' => $in_rest, 'location' => $location, 'fields' => $fields]);
}

function content_fields() {
	$switch = field('on_sale', 'true_false');
	return [
		field('title_text', 'text'),
		field('intro', 'wysiwyg'),
		field('sections', 'flexible_content', ['layouts' => [
			layout('hero', field('heading', 'text'), field('text', 'textarea'), field('picture', 'image'), field('action', 'link'),
				field('tone', 'select', ['choices' => ['light' => 'Light', 'dark' => 'Dark']])),
			layout('faq', field('heading', 'text'), field('items', 'repeater', ['sub_fields' => [
				field('question', 'text'), field('answer', 'textarea'), field('sources', 'repeater', ['sub_fields' => [field('source', 'url')]]),
			]])),
		]]),
		field('photos', 'gallery'),
		field('contact', 'group', ['sub_fields' => [field('email', 'email'), field('seats', 'number'), field('leaflet', 'file')]]),
		field('related', 'relationship'),
		field('video', 'oembed'),
		$switch,
		field('offer', 'text', ['conditional_logic' => [[['field' => $switch['key'], 'operator' => '==', 'value' => '1']]]]),
	];
}

add_action('acf/init', function () {
	field_group('content', true, ['page', 'post', 'ledger'], ...content_fields());
	field_group('hidden', false, ['book'], ...content_fields());
	field_group('notes', false, ['page'], field('footnote', 'text'), field('door_code', 'password'));
});

add_action('init', function () {
	register_post_type('book', ['public' => true, 'show_in_rest' => true, 'rest_base' => 'books', 'supports' => ['title', 'editor', 'author', 'comments']]);
	register_post_type('ledger', ['public' => true]);

	wp_register_script('hero', false, ['wp-blocks']);
	wp_add_inline_script('hero', 'wp.blocks.registerBlockType("acf/hero", { title: "Hero", edit: () => null, save: () => null })');
	register_block_type('acf/hero', [
		'editor_script' => 'hero',
		'attributes' => ['name' => ['type' => 'string'], 'data' => ['type' => 'object'], 'mode' => ['type' => 'string']],
		'render_callback' => function ($block) {
			['title' => $title, 'text' => $text, 'picture' => $picture, 'action' => $link] = $block['data'];
			$button = $link ? sprintf('<a href="%s">%s</a>', esc_url($link['url']), esc_html($link['title'])) : '';
			$plain = fn($words) => str_replace('[', '&#91;', htmlspecialchars($words));
			return sprintf('<section>%s%s<h2>%s</h2><p>%s</p></section>', $button, wp_get_attachment_image($picture), $plain($title), $plain($text));
		},
	]);
});

add_filter('the_content', function ($content) {
	if (get_option('template_omits_content') && !defined('REST_REQUEST')) {
		return '';
	}
	foreach (has_blocks() && !get_option('template_always_prints') ? [] : (get_field('sections', get_the_ID()) ?: []) as $row) {
		$content .= sprintf('<h2>%s</h2><p>%s</p>', esc_html($row['heading']), esc_html($row['text'] ?? ''));
	}
	return $content;
}, 20);

add_filter('use_block_editor_for_post_type', fn($use) => $use && !get_option('classic_editor'));
add_action('init', fn() => get_option('pages_hide_editor') && remove_post_type_support('page', 'editor'));
add_filter('rest_authentication_errors', fn($result) => get_option('private_api') && !is_user_logged_in() ? new WP_Error('rest_not_logged_in', 'Sign in.', ['status' => 401]) : $result, 200);

add_action('do_meta_boxes', function ($type) {
	if (get_option('no_boxes')) {
		array_map(fn($group) => remove_meta_box("acf-group_$group", $type, 'normal'), ['content', 'hidden', 'notes']);
	}
});

// Once, at the next request whose method and route fit a pattern: end the logins, or lose the answer.
add_filter('rest_post_dispatch', function ($response, $server, $request) {
	[$pattern, $trouble] = get_option('trouble') ?: ['^$', ''];
	if (preg_match("#$pattern#", $request->get_method() . ' ' . $request->get_route()) && delete_option('trouble')) {
		return $trouble === 'sign_out' ? [wp_destroy_all_sessions(), $response][1] : new WP_REST_Response('Bad gateway', 502);
	}
	return $response;
}, 10, 3);

function attachment($name, $alt = '', $caption = '') {
	require_once ABSPATH . 'wp-admin/includes/image.php';
	$is_image = str_ends_with($name, '.png');
	$file = wp_upload_bits($name, null, 'A leaflet.')['file'];
	if ($is_image) {
		$image = imagecreatetruecolor(1200, 400);
		imagefill($image, 0, 0, crc32($name) & 0xffffff);
		imagepng($image, $file);
	}
	$id = wp_insert_attachment(wp_slash(['post_title' => $name, 'post_excerpt' => $caption, 'post_mime_type' => $is_image ? 'image/png' : 'text/plain']), $file);
	$is_image && wp_update_attachment_metadata($id, wp_generate_attachment_metadata($id, $file));
	update_post_meta($id, '_wp_attachment_image_alt', wp_slash($alt));
	return $id;
}

function make_post($post, $fields) {
	$id = wp_insert_post(wp_slash($post + ['post_status' => 'publish', 'post_author' => 1]));
	foreach ($fields as $name => $value) {
		update_field($GLOBALS['field_keys'][get_post_type($id)][$name], wp_slash($value), $id);
	}
	return $id;
}
