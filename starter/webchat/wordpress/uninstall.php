<?php
/**
 * Removes the plug-in's one option.
 *
 * @package OneReply
 */

defined( 'WP_UNINSTALL_PLUGIN' ) || exit;

delete_option( 'onereply_chat' );
