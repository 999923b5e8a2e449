<?php
// A theme with no site editor, whose widgets screen has the block editor.
add_action('widgets_init', fn() => register_sidebar(['id' => 'side']));
