// In small letters, a line or two for each language. A word that is also a common name of a person is left out.

const wordsIn = (...lines: string[]): string[] => lines.join(' ').split(' ');

export const TITLES: readonly string[] = wordsIn(
  'admin admins administrator administration sysadmin moderator moderators moderation',
  'staff support helpdesk security system official',
  'administrador administradora administración moderador moderadora moderación soporte seguridad sistema oficial',
  'administração moderação suporte segurança',
  'administrateur administratrice modérateur modératrice assistance sécurité système officiel officielle',
  'administratorin moderatorin kundendienst kundenservice sicherheit offiziell',
  'amministratore amministrazione moderatore supporto assistenza sicurezza ufficiale',
  'beheerder klantenservice officieel',
  'administracja moderacja wsparcie oficjalny',
  'yönetici yönetim destek güvenlik',
  'pengelola dukungan quảntrị quảntrịviên hỗtrợ',
  'админ администратор администрация модератор модерация поддержка поддержки техподдержка безопасность официальный',
  'адмін адміністратор адміністрація підтримка підтримки офіційний',
  'διαχειριστής συντονιστής υποστήριξη',
  'المدير مدير الإدارة إدارة المشرف الدعم دعم مدیر مدیریت پشتیبانی ادمین',
  'מנהל מנהלת הנהלה תמיכה',
  'एडमिन व्यवस्थापक प्रशासक मॉडरेटर',
  'ผู้ดูแล ผู้ดูแลระบบ แอดมิน',
  '管理员 管理員 版主 客服 官方 系统 系統',
  '管理者 管理人 運営 事務局 公式 サポート モデレーター',
  '관리자 운영자 운영진 운영팀 고객센터 공식',
);

/** Harmless alone, but they do not make a title any less of one. */
export const FILLERS: readonly string[] = wordsIn(
  'the site team help mod real account community customer',
  'equipo equipe de del do du sitio cuenta compte técnico technique ekibi',
  'команда служба сайта сайту',
  'فريق الموقع الفني سایت צוות האתר',
  '团队 團隊 网站 網站 账号 チーム アカウント 팀 계정',
);
