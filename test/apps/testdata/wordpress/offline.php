<?php
// These hold whatever the administrator sets.
add_filter('pre_http_request', fn() => new WP_Error('offline', 'The tests reach nothing outside.'));
add_filter('pre_wp_mail', '__return_true');
add_filter('pre_option_show_avatars', '__return_zero');
add_filter('get_avatar_url', '__return_empty_string');
add_filter('enable_post_by_email_configuration', '__return_false');
add_filter('admin_email_check_interval', '__return_zero');
foreach (['_maybe_update_core', '_maybe_update_plugins', '_maybe_update_themes'] as $check) {
	remove_action('admin_init', $check);
}
remove_action('wp_head', 'print_emoji_detection_script', 7);
add_action('admin_init', fn() => remove_action('admin_print_scripts', 'print_emoji_detection_script'));
