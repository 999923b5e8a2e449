<?php
// A small stand-in for ACF. It stores fields as post meta, serves them over the REST API and shows
// them on the edit screen, each in ACF's documented shape. It has none of ACF's scripts.

const NUMERIC_TYPES = ['image', 'file', 'gallery', 'number', 'relationship', 'post_object', 'user'];
$GLOBALS['field_groups'] = [];

function acf_add_local_field_group($group) {
	$GLOBALS['field_groups'][] = $group;
}

function groups_of($type, $in_rest = false) {
	return array_filter($GLOBALS['field_groups'], fn($group) =>
		in_array($type, array_map(fn($rules) => $rules[0]['value'], $group['location'])) && (!$in_rest || $group['show_in_rest']));
}

function fields_of($type, $in_rest = false) {
	return array_merge(...array_column(groups_of($type, $in_rest), 'fields'));
}

function sub_fields($field, $layout = null) {
	return $field['sub_fields'] ?? array_column($field['layouts'], 'sub_fields', 'name')[$layout];
}

function has_rows($field) {
	return in_array($field['type'], ['repeater', 'flexible_content']);
}

// Values come by name or by key. One that is left out keeps what was stored in its place.
function store_values($post, $fields, $values, $prefix = '') {
	foreach ($fields as $field) {
		$given = array_intersect_key($values, [$field['name'] => 1, $field['key'] => 1]);
		if (!$given) {
			continue;
		}
		[$name, $value] = [$prefix . $field['name'], reset($given)];
		if (has_rows($field)) {
			$rows = array_values($value ?: []);
			foreach ($rows as $i => $row) {
				store_values($post, sub_fields($field, $row['acf_fc_layout'] ?? null), $row, "{$name}_{$i}_");
			}
			$value = $field['type'] === 'repeater' ? count($rows) : array_column($rows, 'acf_fc_layout');
		} elseif ($field['type'] === 'group') {
			store_values($post, $field['sub_fields'], $value ?: [], "{$name}_");
			$value = '';
		}
		update_post_meta($post, $name, $value ?? '');
		update_post_meta($post, "_$name", $field['key']);
	}
}

function load_values($post, $fields, $prefix = '') {
	$values = [];
	foreach ($fields as $field) {
		$name = $prefix . $field['name'];
		$value = metadata_exists('post', $post, $name) ? get_post_meta($post, $name, true) : null;
		if (has_rows($field)) {
			$rows = [];
			foreach (is_array($value) ? $value : array_fill(0, (int) $value, null) as $i => $layout) {
				$rows[] = ($layout ? ['acf_fc_layout' => $layout] : []) + load_values($post, sub_fields($field, $layout), "{$name}_{$i}_");
			}
			$value = $rows ?: null;
		} elseif ($field['type'] === 'group') {
			$value = load_values($post, $field['sub_fields'], "{$name}_");
		} elseif ($field['type'] === 'true_false') {
			$value = (bool) $value;
		} elseif ($value && in_array($field['type'], NUMERIC_TYPES)) {
			$value = is_array($value) ? array_map('intval', $value) : $value + 0;
		}
		$values[$field['name']] = $value;
	}
	return $values;
}

function update_field($name, $value, $post) {
	store_values($post, fields_of(get_post_type($post)), [$name => $value]);
}

function get_field($name, $post) {
	return load_values($post, fields_of(get_post_type($post)))[$name] ?? null;
}

function schemas_of($fields) {
	return array_combine(array_column($fields, 'name'), array_map('schema_of', $fields));
}

function schema_of($field) {
	$row = fn($fields, $more = []) => ['type' => 'object', 'properties' => $more + schemas_of($fields)];
	$layout = fn($one) => $row($one['sub_fields'], ['acf_fc_layout' => ['type' => 'string', 'required' => true, 'pattern' => "^{$one['name']}$"]]);
	return ['required' => false] + match ($field['type']) {
		'repeater' => ['type' => ['array', 'null'], 'items' => $row($field['sub_fields'])],
		'flexible_content' => ['type' => ['array', 'null'], 'items' => ['oneOf' => array_map($layout, $field['layouts'])]],
		'group' => ['type' => ['object', 'null'], 'properties' => schemas_of($field['sub_fields'])],
		'link' => ['type' => ['object', 'null'], 'properties' => array_fill_keys(['title', 'url', 'target'], ['type' => 'string'])],
		'image', 'file' => ['type' => ['integer', 'null']],
		'gallery' => ['type' => ['array', 'null'], 'items' => ['type' => 'number']],
		'relationship', 'post_object', 'user' => ['type' => ['integer', 'array', 'null'], 'items' => ['type' => 'integer'], 'minItems' => 1],
		'select' => ['type' => ['string', 'array', 'null'], 'items' => ['enum' => array_keys($field['choices'])]],
		'number' => ['type' => ['number', 'null']],
		'true_false' => ['type' => ['boolean', 'null']],
		'email' => ['type' => ['string', 'null'], 'format' => 'email'],
		'url', 'oembed' => ['type' => ['string', 'null'], 'format' => 'uri'],
		default => ['type' => ['string', 'null']],
	};
}

add_action('rest_api_init', function () {
	foreach (get_post_types(['show_in_rest' => true]) as $type) {
		$fields = fields_of($type, true);
		register_rest_field($type, 'acf', [
			'schema' => ['type' => 'object', 'properties' => schemas_of($fields)],
			'get_callback' => fn($post) => load_values($post['id'], $fields),
			// Not slashed, so that backslashes are lost as they are with ACF.
			'update_callback' => fn($values, $post) => store_values($post->ID, $fields, $values),
		]);
	}
});

function show_input($name, $value, $type = 'hidden', $more = '') {
	printf('<input type="%s" name="%s" value="%s" %s>', $type, esc_attr($name), htmlspecialchars((string) $value), $more);
}

function show_rows($field, $rows, $name) {
	$is_repeater = $field['type'] === 'repeater';
	$show = function ($id, $row) use ($field, $name, $is_repeater) {
		[$layout, $clone] = [$row['acf_fc_layout'] ?? null, $id === 'acfcloneindex' ? 'acf-clone' : ''];
		if ($is_repeater) {
			echo "<tr class='acf-row $clone' data-id='$id'><td class='acf-fields'>";
		} else {
			echo "<div class='layout $clone' data-id='$id' data-layout='$layout'>";
			show_input("{$name}[$id][acf_fc_layout]", $layout);
		}
		show_fields(sub_fields($field, $layout), $row, "{$name}[$id]");
		echo $is_repeater ? '</td></tr>' : '</div>';
	};
	show_input($name, '');
	echo $is_repeater ? '<table class="acf-table"><tbody>' : '';
	foreach ($rows ?: [] as $i => $row) {
		$show("row-$i", $row);
	}
	foreach ($field['layouts'] ?? [['name' => null]] as $layout) {
		$show('acfcloneindex', ['acf_fc_layout' => $layout['name']]);
	}
	echo $is_repeater ? '</tbody></table>' : '';
}

function show_control($field, $value, $name) {
	switch ($field['type']) {
		case 'repeater':
		case 'flexible_content':
			return show_rows($field, $value, $name);
		case 'group':
			return show_fields($field['sub_fields'], $value ?: [], $name);
		case 'textarea':
		case 'wysiwyg':
			return printf('<textarea name="%s">%s</textarea>', $name, esc_textarea((string) $value));
		case 'image':
			return show_input($name, $value && get_post($value) ? $value : '');
		case 'true_false':
			show_input($name, 0);
			return show_input($name, 1, 'checkbox', $value ? 'checked' : '');
		case 'link':
			return array_map(fn($part) => show_input("{$name}[$part]", $value[$part] ?? ''), ['title', 'url', 'target']);
		case 'gallery':
		case 'relationship':
			show_input($name, '');
			return array_map(fn($id) => show_input("{$name}[]", $id), $value ?: []);
		case 'select':
			echo "<select name='$name'>";
			foreach ($field['choices'] as $choice => $label) {
				printf('<option value="%s" %s>%s</option>', $choice, $choice === $value ? 'selected' : '', $label);
			}
			return print '</select>';
	}
	show_input($name, $value, 'text');
}

function show_fields($fields, $values, $prefix) {
	foreach ($fields as $field) {
		printf('<div class="acf-field" data-name="%s" data-type="%s" data-key="%s" data-conditions="%s"><div class="acf-label"><label>%s</label></div><div class="acf-input">',
			$field['name'], $field['type'], $field['key'], esc_attr(json_encode($field['conditional_logic'] ?? null)), $field['label']);
		show_control($field, $values[$field['name']] ?? null, "{$prefix}[{$field['key']}]");
		echo '</div></div>';
	}
}

add_action('add_meta_boxes', function ($type, $post) {
	foreach (groups_of($type) as $group) {
		add_meta_box("acf-{$group['key']}", $group['title'], fn() => show_fields($group['fields'], load_values($post->ID, $group['fields']), 'acf'), $type, 'normal');
	}
}, 10, 2);

function show_form_data() {
	echo '<div id="acf-form-data">';
	show_input('_acf_nonce', wp_create_nonce('post'));
	echo '</div>';
}

add_action('block_editor_meta_box_hidden_fields', 'show_form_data');
add_action('edit_form_after_title', 'show_form_data');

add_action('save_post', function ($id, $post) {
	if (wp_verify_nonce($_POST['_acf_nonce'] ?? '', 'post')) {
		store_values($id, fields_of($post->post_type), $_POST['acf'] ?? []);
	}
}, 10, 2);

add_action('init', fn() => do_action('acf/init'), 5);
