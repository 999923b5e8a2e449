<!doctype html>
<?php
wp_head();
the_post();
the_content();
wp_footer();
